"""The design tokens. They feed the Qt style sheet, the page's CSS variables and the charts."""

from dataclasses import asdict, dataclass


@dataclass(frozen=True)
class Tokens:
    canvas: str  # behind the sidebar and the rail
    surface: str  # views, cards and inputs
    hover: str
    selected: str
    border: str
    border_strong: str
    text: str
    muted: str
    # Reserved for what an agent did or asks.
    accent: str
    accent_soft: str
    on_accent: str
    good: str
    good_soft: str
    warn: str
    warn_soft: str
    bad: str
    bad_soft: str
    # After Okabe and Ito's palette, which colour-blind people can tell apart.
    series: tuple[str, ...]

    def colours(self) -> dict[str, str]:
        named = {name: value for name, value in asdict(self).items() if name != "series"}
        return named | {f"series_{number}": colour for number, colour in enumerate(self.series, 1)}

    def css(self) -> str:
        variables = "".join(f"--{name.replace('_', '-')}:{value};" for name, value in self.colours().items())
        return f":root{{color-scheme:{'dark' if self is DARK else 'light'};{variables}}}"


LIGHT = Tokens(
    canvas="#f6f6f7",
    surface="#ffffff",
    hover="#f0f0f2",
    selected="#e6e7eb",
    border="#e4e4e8",
    border_strong="#cbccd3",
    text="#1b1c20",
    muted="#63656f",
    accent="#6346d8",
    accent_soft="#f0edfd",
    on_accent="#ffffff",
    good="#0b7548",
    good_soft="#e5f5ec",
    warn="#8f5400",
    warn_soft="#fdf3de",
    bad="#bd2c2c",
    bad_soft="#fdecec",
    series=("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#77797f", "#b3a500"),
)
DARK = Tokens(
    canvas="#111214",
    surface="#191a1d",
    hover="#222327",
    selected="#2d2f35",
    border="#2a2b30",
    border_strong="#42444c",
    text="#ececef",
    muted="#9c9ea8",
    accent="#a794ff",
    accent_soft="#272242",
    on_accent="#15121f",
    good="#55cc92",
    good_soft="#142c21",
    warn="#edb653",
    warn_soft="#33280f",
    bad="#f68b8b",
    bad_soft="#391b1c",
    series=("#3d9bdb", "#e69f00", "#1fb88c", "#dc8fba", "#9ad3f5", "#f07a2b", "#a4a6ad", "#e3d84a"),
)
