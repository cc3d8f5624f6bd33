"""One module for each thing that an officer asks for. A job returns data, never text."""
