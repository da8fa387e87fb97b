client = Probe.rails_client
benign = ['Ana', 'Zoë van Dam', ''].map { |name| client.get('/document', name: name) }
Probe.report(benign, Probe.injects_markup?(client.get('/document', name: '"><probe>')))
