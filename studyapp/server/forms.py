from django.forms.renderers import TemplatesSetting


class Renderer(TemplatesSetting):
    """`{{ form }}` in the site's own markup."""

    form_template_name = "form.html"
