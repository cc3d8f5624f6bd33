"""The officer's page. Like the commands it parses, calls a job and shows the result."""
