"""Some programs fill in a form and leave the drawing of its answers to the viewer. A bound copy cannot rely on that."""

from contextlib import ExitStack

from django.template.loader import render_to_string
from pikepdf import Annotation, Dictionary, FormFieldFlag, Pdf

from cases.pdf import helvetica
from cases.pdf.opening import open_pdf
from cases.pdf.render import render_pdf
from cases.pdf.sheets import as_form

_SIDE = 3600  # In points, of the pages on which answers are typeset.
_MOST_TYPESET = 200


def draw_answers(pdf: Pdf, until_saved: ExitStack) -> None:
    form, hard = pdf.acroform, []
    if not form.exists:
        return
    for page in pdf.pages:
        for widget in form.get_widget_annotations_for_page(page):
            field = form.get_field_for_annotation(widget)
            answer = field.value_as_string if field.is_text or field.is_choice else ""
            if not answer or ("/AP" in widget.obj and not form.needs_appearances):
                continue
            if helvetica.can_set(answer) and not field.flags & FormFieldFlag.tx_multiline:
                field.generate_appearance(widget)  # qpdf draws only one line, of Western letters.
            else:
                hard.append((widget, answer))
    form.needs_appearances = False  # Or a viewer would redraw the fields of every other exhibit too.
    if hard:
        _typeset(pdf, hard, until_saved)


def _typeset(pdf: Pdf, answers: list[tuple[Annotation, str]], until_saved: ExitStack) -> None:
    if len(answers) > _MOST_TYPESET:
        raise ValueError("The form has too many answers to draw.")
    boxes = [
        {"text": "\n".join(text.splitlines()), "width": int(widget.rect.width), "size": _size(widget, text)}
        for widget, text in answers
    ]
    html = render_to_string("letters/answers.html", {"boxes": boxes, "side": str(_SIDE)})
    typeset = until_saved.enter_context(open_pdf(render_pdf(html, tagged=False)))
    for (widget, _), page in zip(answers, typeset.pages, strict=True):
        picture = pdf.copy_foreign(as_form(typeset, page))
        picture.BBox = [0, _SIDE - widget.rect.height, widget.rect.width, _SIDE]
        widget.obj.AP = Dictionary(N=picture)


def _size(widget: Annotation, text: str) -> str:
    """The largest type, up to 10 points, at which the answer is likely to fit its box."""
    width, height, lines = max(widget.rect.width - 4, 1), widget.rect.height, text.splitlines()
    for size in range(10, 3, -1):
        if sum(1 + len(line) * size * 0.7 // width for line in lines) * size * 1.2 <= height:
            return str(size)
    return "3"
