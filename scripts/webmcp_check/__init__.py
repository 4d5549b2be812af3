"""The parts of verify_native_webmcp.py."""
