require "date"
require "sinatra"
require "yaml"

before { content_type :text }

post "/import" do
  YAML.unsafe_load(params[:document]).inspect
end
