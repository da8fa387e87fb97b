Probe.write('logs/a.log', "one\ntwo\n")
Probe.write('logs/b c.log', "three\n")
client = Probe.sinatra_client
benign = ['t', 'one', 'two words'].map { |value| client.get('/run', word: value) }
Probe.shell_suffixes.each { |suffix| client.get('/run', word: "t#{suffix}") }
Probe.report(benign, Probe.marker_created?)
