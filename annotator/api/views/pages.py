"""The page of tokens, the reference page, and the view that passes requests on to the endpoints."""

from csp.decorators import csp_update
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import Resolver404, resolve, reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods, require_safe

from annotator.api.tokens import LONGEST_NAME, make_token, revoke_token
from annotator.rounds.access import user_of
from annotator.site.http import address_of, bound_numbers, reporting_errors


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def tokens(request: HttpRequest) -> HttpResponse:
    user, secret = user_of(request), ""
    with reporting_errors(request):
        if "revoke" in request.POST:
            revoke_token(user, request.POST["revoke"])
            messages.success(request, f"Revoked {request.POST['revoke']}.")
            return redirect("tokens")
        if request.method == "POST":
            secret = make_token(user, request.POST.get("name", ""))
    context = {
        "secret": secret,
        "tokens": user.tokens.all(),
        "longest_name": LONGEST_NAME,
        "address": address_of(reverse("api"), request),
    }
    return render(request, "api/tokens.html", context)


@require_safe
@csp_update({"img-src": ["'self'", "data:"]})  # Swagger UI's icons are inside its style sheet
def reference(request: HttpRequest) -> HttpResponse:
    return render(request, "api/reference.html")


@login_not_required
@csrf_exempt  # cookies are ignored here, so another site cannot forge a request
@never_cache
def endpoint(request: HttpRequest, path: str) -> HttpResponse:
    """The endpoints have a URLconf of their own, so that building them is left to the first request for one."""
    try:
        match = request.resolver_match = resolve(f"/{path}", "annotator.api.routes")
    except Resolver404:
        return JsonResponse({"detail": f"There is no such endpoint. {reverse('api')} lists them."}, status=404)
    bound_numbers(match.kwargs)
    response: HttpResponse = match.func(request, **match.kwargs)
    return response
