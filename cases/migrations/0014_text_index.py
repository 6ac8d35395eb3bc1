from django.db import migrations

from cases import text_index


class Migration(migrations.Migration):
    dependencies = [("cases", "0013_fuller_index_cards")]

    operations = [
        migrations.RunPython(lambda _, editor: text_index.create(editor), lambda _, editor: text_index.drop(editor))
    ]
