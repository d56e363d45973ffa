"""Renders a self-contained HTML page from one of our templates."""

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

from prefixlint.reports.display import printable


def render_page(package: str, template: str, **values: object) -> str:
    """Every value is escaped. The page is ASCII, so a redirect in any locale keeps it whole."""
    environment = Environment(
        loader=ChoiceLoader([PackageLoader(name, "") for name in (package, "prefixlint.reports")]),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=lambda value: printable(value) if type(value) is str else value,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    page = environment.get_template(template).render(values)
    return page.encode("ascii", "xmlcharrefreplace").decode()
