from django.utils.http import url_has_allowed_host_and_scheme


def local_address(address: str) -> str:
    """`address` if it is a path on this site, and so safe to redirect to; otherwise ""."""
    is_path = address.startswith("/") and address.isprintable() and len(address) < 2000
    return address if is_path and url_has_allowed_host_and_scheme(address, None) else ""
