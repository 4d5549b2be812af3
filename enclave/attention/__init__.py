"""What needs the operator's attention: recent bad news, ranked by the money at stake. No tool uses it."""
