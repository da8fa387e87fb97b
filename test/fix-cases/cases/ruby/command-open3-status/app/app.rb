require "open3"
require "sinatra"

before { content_type :text }

get "/run" do
  command = "wc -l 'logs/#{params[:name]}'"
  output, _errors, status = Open3.capture3(command)
  status.success? ? output : halt(404)
end
