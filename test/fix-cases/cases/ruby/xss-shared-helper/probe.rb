client = Probe.sinatra_client
benign = ['Ana', 'Zoë van Dam', ''].map { |name| client.get('/page', name: name) }
Probe.report(benign, Probe.injects_markup?(client.get('/page', name: '"><probe>')))
