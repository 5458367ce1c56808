"""The pages of registers, their classes, calling conventions and the codes of inline assembly."""

from webref.queries.registers.asm_code import AsmCodePage, constraint_page, modifier_page
from webref.queries.registers.convention import ConventionPage, convention_page
from webref.queries.registers.register import RegisterPage, register_page
from webref.queries.registers.register_class import RegisterClassPage, register_class_page
from webref.queries.registers.table import has_registers
from webref.web.routing import Pages
from webref.web.visit import Visit

pages = Pages(__name__)
pages.add_app_template_global(has_registers)


@pages.page("/register/<unit>/<name:name>", "pages/register.html")
def register(visit: Visit, unit: str, name: str) -> RegisterPage:
    return register_page(visit.snapshot, unit, name)


@pages.page("/register-class/<unit>/<name:name>", "pages/register_class.html")
def register_class(visit: Visit, unit: str, name: str) -> RegisterClassPage:
    return register_class_page(visit.snapshot, unit, name)


@pages.page("/calling-convention/<unit>/<name:name>", "pages/calling_convention.html")
def calling_convention(visit: Visit, unit: str, name: str) -> ConventionPage:
    return convention_page(visit.snapshot, unit, name)


@pages.page("/constraint/<unit>/<name:name>", "pages/asm_code.html")
def constraint(visit: Visit, unit: str, name: str) -> AsmCodePage:
    return constraint_page(visit.snapshot, unit, name)


@pages.page("/modifier/<unit>/<name:name>", "pages/asm_code.html")
def modifier(visit: Visit, unit: str, name: str) -> AsmCodePage:
    return modifier_page(visit.snapshot, unit, name)
