"""What the stages exchange: frames and their schemas, messages, problems and results."""
