require "sinatra"

before { content_type :text }

get "/run" do
  total = eval(params[:sum])
  (total * 2).to_s
end
