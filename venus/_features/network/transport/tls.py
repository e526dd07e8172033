"""A server's certificate, and how qh3 is set up at each end."""

import hashlib
import ssl
from datetime import datetime
from typing import Any

from qh3.quic.configuration import QuicConfiguration
from qh3.tls import SignatureAlgorithm

PACKET = 1200
"""The size that every path carries."""
ID_LENGTH = 8
# What the other end may send ahead of a packet that is missing, and so the most that it can make us hold.
_SERVER_WINDOW, _CLIENT_WINDOW = 256 << 10, 4 << 20


def new_certificate() -> tuple[bytes, bytes]:
    """It and its key, as PEM. Ed25519's signatures have one length, so a simulated handshake repeats to the byte."""
    from cryptography import x509
    from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
    from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

    key, name = Ed25519PrivateKey.generate(), x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "venus")])
    # A client checks only the fingerprint.
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, datetime(2000, 1, 1), datetime(9999, 12, 31))
    certificate = builder.sign(key, None).public_bytes(Encoding.PEM)
    return certificate, key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())


def fingerprint_of(certificate: bytes) -> bytes:
    return hashlib.sha256(ssl.PEM_cert_to_DER_cert(certificate.decode())).digest()


def server_configuration(certificate: bytes, key: bytes) -> QuicConfiguration:
    # qh3 would take anything else for the name of a file.
    if not certificate.startswith(b"-----BEGIN"):
        raise ValueError("the certificate is not PEM")
    configuration = _configuration(_SERVER_WINDOW, is_client=False)
    configuration.load_cert_chain(certificate, key)
    return configuration


def client_configuration(fingerprint: bytes) -> QuicConfiguration:
    # Any other mode refuses a self-signed certificate. The fingerprint is still checked.
    return _configuration(
        _CLIENT_WINDOW,
        verify_mode=ssl.CERT_NONE,
        assert_fingerprint=fingerprint.hex(),
        signature_algorithms=[SignatureAlgorithm.ED25519],
    )


def _configuration(window: int, **more: Any) -> QuicConfiguration:
    return QuicConfiguration(
        alpn_protocols=["venus"],
        connection_id_length=ID_LENGTH,
        max_datagram_size=PACKET,
        max_datagram_frame_size=PACKET,
        probe_datagram_size=False,
        initial_rtt=0.1,
        max_data=window,
        max_stream_data=window,
        **more,
    )
