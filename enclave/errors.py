"""The released import path of `EnclaveError`, for programs written against it. Enclave itself uses `base.errors`."""

from enclave.base.errors import EnclaveError

__all__ = ["EnclaveError"]
