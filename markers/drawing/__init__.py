"""Drawing helpers that every marker shares."""
