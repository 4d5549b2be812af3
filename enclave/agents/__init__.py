"""The built-in agent, the scripted walk-throughs and the MCP server. All call their tools through the registry."""
