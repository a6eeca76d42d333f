from django.db import models

from annotator.site.models import User


class Token(models.Model):
    """Lets a script act as its owner. Only a digest is kept, so a copy of the database gives no access."""

    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=100)
    digest = models.CharField(max_length=64, unique=True)
    created = models.DateField(auto_now_add=True)
    last_used = models.DateField(null=True)

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["user", "name"], name="each_token_name_once")]
