"""A calm dark theme and a calm light one."""

from textual.theme import Theme

MUTED = "$foreground 68%"  # for Content, in which $text-muted is not dimmed

DARK = Theme(
    name="flashnn-dark",
    dark=True,
    background="#16181d",
    surface="#1d2027",
    panel="#2a2e38",
    foreground="#d8dce4",
    primary="#7aa7e8",
    secondary="#b49ae6",
    accent="#e5b567",
    success="#86c58f",
    warning="#e5b567",
    error="#e8878a",
    variables={"footer-background": "#1d2027", "footer-key-foreground": "#7aa7e8"},
)

LIGHT = Theme(
    name="flashnn-light",
    dark=False,
    background="#faf8f4",
    surface="#f1eee7",
    panel="#e2ded4",
    foreground="#2a2d34",
    primary="#2a62b5",
    secondary="#7147b8",
    accent="#9a5f00",
    success="#287a3a",
    warning="#9a5f00",
    error="#b8373c",
    variables={"footer-background": "#f1eee7", "footer-key-foreground": "#2a62b5"},
)
