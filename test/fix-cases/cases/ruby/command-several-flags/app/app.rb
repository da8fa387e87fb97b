require "sinatra"

before { content_type :text }

get "/run" do
  flags = params[:flags]
  `wc #{flags} logs/a.log`
end
