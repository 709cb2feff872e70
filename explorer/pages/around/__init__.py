"""What stands around every page: the sidebar, Export, the tour and questions about a file."""
