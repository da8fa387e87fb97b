client = Probe.sinatra_client
benign = ["a: 1\nb: [x]", ":key: 2024-05-01", "a: &one [1]\nb: *one"].map { |text| client.post('/import', document: text) }
Probe.report(benign, client.post('/import', document: '--- !ruby/object:Object {}').body.include?('#<Object'))
