"""The numbers behind the pictures. All come from the learner's own search and routing."""
