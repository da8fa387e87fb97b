require "sinatra"

before { content_type :text }

ALPHABET = [*"A".."F", *"0".."9"].freeze

post "/reset" do
  token = Array.new(12) { ALPHABET.sample }.join
  token
end
