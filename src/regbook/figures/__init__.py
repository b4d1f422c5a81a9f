"""The book's three kinds of figure: `still`, `slider` and `interactive`."""

from typing import TYPE_CHECKING

from regbook._lazy import lazy_names

if TYPE_CHECKING:
    from regbook.figures import colors as colors
    from regbook.figures.kinds import interactive as interactive
    from regbook.figures.kinds import slider as slider
    from regbook.figures.kinds import still as still
    from regbook.figures.layout import label as label
    from regbook.figures.layout import panels as panels
    from regbook.figures.layout import picture as picture
else:
    __all__, __getattr__, __dir__ = lazy_names(__name__)
