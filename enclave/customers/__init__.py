"""Who buys, how often, and who has stopped. It is for the operator alone: no tool uses it."""

from enclave.customers.stopped import StoppedBuying, stopped_buying

__all__ = ["StoppedBuying", "stopped_buying"]
