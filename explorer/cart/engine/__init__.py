"""What makes the learner quick. Nothing here changes which tree is grown."""
