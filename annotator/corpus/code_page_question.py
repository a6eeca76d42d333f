"""Asks for the code page of an upload that a page reads at once, and then repeats the request with the answer."""

import shutil
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import wraps
from pathlib import Path
from typing import TypeVar

from django.contrib import messages
from django.core.files.uploadedfile import UploadedFile
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render

from annotator.corpus.uploads import save_uploads
from annotator.site.home import UPLOADS
from annotator.site.http import leaving_code_page_open
from linkers.errors import UserError
from linkers.readers.files.code_pages import CODE_PAGES
from linkers.readers.files.text import saved_in
from linkers.readers.questions import OpenQuestion

Response = TypeVar("Response", bound=HttpResponseBase)

KEPT_SECONDS = 24 * 3600
_ASKED = "asked-"  # starts the name of a folder whose files wait for the answer, and its key in the session
_OWN_FIELDS = ("csrfmiddlewaretoken", "asked", "encoding")


def asks_code_page(view: Callable[..., Response]) -> Callable[..., Response | HttpResponse]:
    """Decorate a view that takes tables or texts. It must store nothing before it has read them."""

    @wraps(view)
    def asking(request: HttpRequest, **arguments: object) -> Response | HttpResponse:
        if not request.FILES and "asked" not in request.POST:
            return view(request, **arguments)
        with ExitStack() as stack:
            if "asked" in request.POST and not _restore_files(request, stack):
                messages.error(request, "That question is no longer open. If the file is missing, upload it again.")
                return redirect("home")
            page = request.POST.get("encoding", "")
            try:
                with saved_in(page if page in CODE_PAGES else ""), leaving_code_page_open():
                    return view(request, **arguments)
            except OpenQuestion as question:
                return _ask(request, question)

    return asking


def _ask(request: HttpRequest, question: OpenQuestion) -> HttpResponse:
    """A browser cannot send files again by itself, so they are kept here."""
    _remove_abandoned()
    uploads = [(field, upload) for field, files in request.FILES.lists() for upload in files]
    names = [(field, upload.name) for field, upload in uploads]
    for position, (_, upload) in enumerate(uploads):
        upload.name = str(position)
    try:
        folder = save_uploads([upload for _, upload in uploads], prefix=_ASKED)
    except UserError as error:
        messages.error(request, str(error))
        return redirect("home")
    request.session[folder.name] = names
    context = {
        "asked": folder.name,
        "file": Path(question.file).name,
        "choices": [
            (page, question.readings[page], name) for page, name in CODE_PAGES.items() if page in question.readings
        ],
        "fields": [(name, each) for name, values in request.POST.lists() if name not in _OWN_FIELDS for each in values],
    }
    return render(request, "corpus/code_page.html", context)


def _restore_files(request: HttpRequest, stack: ExitStack) -> bool:
    """Put the kept files back into the request, if this session has them. They are removed when `stack` closes."""
    asked = request.POST["asked"]
    if not asked.startswith(_ASKED) or not (names := request.session.pop(asked, None)):
        return False
    try:
        folder = (UPLOADS / asked).rename(UPLOADS / f"{asked}-answered")  # of two clicks, only one gets it
    except FileNotFoundError:
        return False
    stack.callback(shutil.rmtree, folder, ignore_errors=True)
    for position, (field, name) in enumerate(names):
        path = folder / str(position)
        upload = UploadedFile(stack.enter_context(path.open("rb")), name, size=path.stat().st_size)
        request.FILES.appendlist(field, upload)
    return True


def _remove_abandoned() -> None:
    for folder in UPLOADS.glob(f"{_ASKED}*"):
        with suppress(OSError):  # another request may be removing it too
            if folder.stat().st_mtime < time.time() - KEPT_SECONDS:
                shutil.rmtree(folder)
