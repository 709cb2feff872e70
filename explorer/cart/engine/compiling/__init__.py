"""When and how the learner becomes machine code."""
