"""Recording a run, and running it again."""
