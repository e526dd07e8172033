return { questions = {} }
