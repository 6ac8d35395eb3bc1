"""Uses pages as a browser without scripts does: it can send only the fields that the page really has."""

from html.parser import HTMLParser

from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from tests.pdf import samples

ORIGIN = {"Origin": "http://testserver"}


def pdf(name="plan.pdf", pages=1):
    """PDFs of different lengths have different contents."""
    return SimpleUploadedFile(name, samples.saved(samples.blank(pages)).read())


class Form:
    def __init__(self, action):
        self.action, self.values, self.choices, self.buttons = action, {}, {}, set()


class Html(HTMLParser):
    """A page's words, links, error summary and the forms of its main part."""

    def __init__(self, source):
        super().__init__()
        self.forms, self.links, self._words, self._problems = [], [], [], []
        self._form = self._textarea = self._select = None
        self._in_main, self._summary_depth = False, 0
        self.feed(source)
        self.text, self.problems = (" ".join("".join(each).split()) for each in (self._words, self._problems))

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        self._in_main |= tag == "main"
        if tag == "div" and (self._summary_depth or "error-summary" in attrs.get("class", "")):
            self._summary_depth += 1
        if tag == "a":
            self.links.append(attrs.get("href"))
        elif tag == "form" and self._in_main and attrs.get("method") == "post":
            self._form = Form(attrs.get("action"))
            self.forms.append(self._form)
        elif self._form and "disabled" not in attrs:
            self._control(tag, attrs.get("name"), attrs)

    def _control(self, tag, name, attrs):
        form, kind = self._form, attrs.get("type")
        if tag == "option" and self._select:
            form.choices.setdefault(self._select, []).append(attrs["value"])
            if "selected" in attrs or not form.values[self._select]:
                form.values[self._select] = [attrs["value"]]
        elif name and tag == "button":
            form.buttons.add(name)
        elif name:
            values = form.values.setdefault(name, [])
            if tag == "select":
                self._select = name
            elif tag == "textarea":
                self._textarea = values
                values.append("")
            elif kind in ("checkbox", "radio"):
                form.choices.setdefault(name, []).append(attrs.get("value", "on"))
                values += [attrs.get("value", "on")] if "checked" in attrs else []
            elif kind != "file":
                values.append(attrs.get("value") or "")

    def handle_endtag(self, tag):
        if tag == "form":
            self._form = None
        elif tag in ("textarea", "select"):
            self._textarea = self._select = None
        elif tag == "div" and self._summary_depth:
            self._summary_depth -= 1

    def handle_data(self, data):
        if self._textarea is not None:
            self._textarea[-1] += data.removeprefix("\n")
        self._words.append(data)
        if self._summary_depth:
            self._problems.append(data)


class Page:
    def __init__(self, visitor, response):
        self.visitor, self.response, self.status = visitor, response, response.status_code
        self.path, self.url = response.wsgi_request.path, response.wsgi_request.get_full_path()
        is_html = response.get("Content-Type", "").startswith("text/html")
        self.body = b"".join(response.streaming_content) if response.streaming else response.content
        html = Html(self.body.decode() if is_html else "")
        self.text, self.problems, self.links, self.forms = html.text, html.problems, html.links, html.forms

    def __contains__(self, words):
        return words in self.text

    def __repr__(self):
        return f"<{self.status} {self.url}: {self.text[:1500]}>"

    @property
    def form(self):
        own = [form for form in self.forms if form.action in (None, self.path)]
        assert own, f"No form on {self}"
        return own[0]

    def value(self, name):
        return "".join(self.form.values[name])

    @property
    def is_preview(self):
        return any("previewed" in form.values for form in self.forms)

    def filled(self, press=None, **typed):
        """True checks a box and False clears it."""
        form = self.form
        assert set(typed) <= set(form.values), f"No {set(typed) - set(form.values)} on {self}"
        assert not press or press in form.buttons
        flags = {name: ["on"] * value for name, value in typed.items() if isinstance(value, bool)}
        return {**form.values, **typed, **flags, **({press: ""} if press else {})}

    def send(self, press=None, **typed):
        response = self.visitor.client.post(self.url, self.filled(press, **typed), follow=True, headers=ORIGIN)
        return Page(self.visitor, response)

    def save(self, press=None, **typed):
        """Sends a form that must be accepted."""
        page = self.send(press, **typed)
        assert page.response.redirect_chain and page.status == 200 and not page.problems, page
        return page

    def preview(self, **typed):
        page = self.send(**typed)
        assert page.is_preview, page
        return page

    def send_letter(self, **typed):
        return self.preview(**typed).save()

    def autosave(self, **typed):
        return self.visitor.in_background(self.url, self.filled(**typed))


class Visitor:
    def __init__(self, user=None):
        self.client = Client(enforce_csrf_checks=True)
        if user:
            self.client.force_login(user)

    def open(self, where, rest=""):
        """`where` is a path or a record, and `rest` is the path below it."""
        url = where if isinstance(where, str) else where.get_absolute_url()
        return Page(self, self.client.get(url + rest, follow=True))

    def in_background(self, url, data):
        """As a page's script sends it."""
        token = {"X-CSRFToken": self.client.cookies["csrftoken"].value}
        return self.client.post(url, data, headers={**ORIGIN, **token, "X-Requested-With": "fetch"})
