return { questions = {}, entries = {} }
