"""The built-in agent's panel."""

from enclave.ui.assistant.panel import AssistantPanel

__all__ = ["AssistantPanel"]
