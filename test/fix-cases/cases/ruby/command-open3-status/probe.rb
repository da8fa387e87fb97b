Probe.write('logs/a.log', "one\ntwo\n")
Probe.write('logs/b c.log', "three\n")
client = Probe.sinatra_client
benign = ['a.log', 'b c.log', 'none'].map { |value| client.get('/run', name: value) }
Probe.shell_suffixes.each { |suffix| client.get('/run', name: "a.log#{suffix}") }
Probe.report(benign, Probe.marker_created?)
