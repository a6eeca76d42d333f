from django.apps import AppConfig


class DemoConfig(AppConfig):
    name = "annotator.demo"

    def ready(self) -> None:
        from annotator.demo.newcomer import hand_over
        from annotator.site.accounts import first_account_created

        first_account_created.connect(hand_over)
