"""What makes the learner quick. How it chooses its splits is one folder up."""
