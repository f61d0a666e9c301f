"""AllenNLP's readers, models and predictor, and the recipes."""
