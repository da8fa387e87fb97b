Probe.rails_client
app = Rails.application
location = ->(target) { Rack::MockRequest.new(app).get('/document', params: target ? { back: target } : {}).location }
benign = ['/docs/1?tab=2', 'http://example.org/docs', nil].map(&location)
hostile = ['https://other.test/', '//other.test/', '.other.test/'].map(&location)
Probe.report(benign, hostile.any? { |address| !address.to_s.start_with?('http://example.org/') })
