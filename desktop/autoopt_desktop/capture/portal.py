"""A screenshot under Wayland, chosen in the desktop's own dialog (the XDG Screenshot portal)."""

import secrets

from jeepney import DBusAddress, DBusErrorResponse, MatchRule, message_bus, new_method_call
from jeepney.io.blocking import Proxy, open_dbus_connection
from jeepney.wrappers import unwrap_msg
from PySide6.QtCore import QUrl

from autoopt.errors import InputError

_PORTAL = DBusAddress(
    "/org/freedesktop/portal/desktop",
    bus_name="org.freedesktop.portal.Desktop",
    interface="org.freedesktop.portal.Screenshot",
)
_PATIENCE = 120  # seconds; our window is hidden meanwhile, and must not stay so for ever
_SUCCESS, _CANCELLED = 0, 1


def screenshot() -> str | None:
    """The file that the desktop saved, or None if the user cancelled. Blocks until then."""
    try:
        with open_dbus_connection("SESSION") as bus:
            # The answer's address is predictable so that one can listen before asking.
            token = f"autoopt_{secrets.token_hex(8)}"
            sender = bus.unique_name.lstrip(":").replace(".", "_")
            rule = MatchRule(
                type="signal",
                interface="org.freedesktop.portal.Request",
                member="Response",
                path=f"{_PORTAL.object_path}/request/{sender}/{token}",
            )
            Proxy(message_bus, bus).AddMatch(rule)
            options = {"handle_token": ("s", token), "interactive": ("b", True)}
            with bus.filter(rule) as answers:
                call = new_method_call(_PORTAL, "Screenshot", "sa{sv}", ("", options))
                unwrap_msg(bus.send_and_get_reply(call, timeout=30))
                code, results = bus.recv_until_filtered(answers, timeout=_PATIENCE).body
    except TimeoutError:
        raise InputError("The desktop gave no screenshot in time.") from None
    except (DBusErrorResponse, OSError, KeyError, ValueError, RuntimeError):
        raise InputError(
            "Snipping under Wayland needs xdg-desktop-portal, which is not running."
        ) from None
    if code == _CANCELLED:
        return None
    if code != _SUCCESS or "uri" not in results:
        raise InputError("The desktop refused to take a screenshot.")
    return QUrl(results["uri"][1]).toLocalFile()
