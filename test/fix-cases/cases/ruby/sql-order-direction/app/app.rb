require "json"
require "sinatra"
require "sqlite3"

DB = SQLite3::Database.new("garden.db")

before { content_type :json }

get "/plants" do
  order = params.fetch(:order, "id")
  DB.execute("SELECT name FROM plants WHERE shown = 1 ORDER BY #{order}").flatten.to_json
end
