client = Probe.sinatra_client
tokens = Array.new(2) do
  srand(7)
  client.post('/reset').body
end
Probe.report(tokens.map { |token| token.match?(/\A[A-F0-9]{12}\z/) }, tokens.uniq.one?)
