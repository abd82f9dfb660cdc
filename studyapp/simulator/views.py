from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from .chart import draw
from .forms import DEFAULTS, StormForm
from .storm import Strategy, simulate


@require_safe
def page(request: HttpRequest) -> HttpResponse:
    form = StormForm(DEFAULTS | request.GET.dict())
    if not form.is_valid():
        return render(request, "simulator/page.html", {"form": form}, status=422)
    asked = form.cleaned_data
    storms = {each: simulate(asked["clients"], asked["bucket"], each) for each in Strategy}
    storm = storms[asked["strategy"]]
    chart = draw(storm, max(len(each.seconds) for each in storms.values()))
    context = {"form": form, "storm": storm, "storms": storms.values(), "chart": chart}
    return render(request, "simulator/page.html", context)
