require "json"
require "sinatra"
require "sqlite3"

DB = SQLite3::Database.new("garden.db")

before { content_type :json }

get "/plants" do
  conditions = ["shown = 1"]
  if params[:name]
    conditions << "name LIKE '#{params[:name]}%'"
  end
  conditions.push("bed = '#{params[:bed]}'") if params.key?(:bed)
  DB.execute("SELECT name FROM plants WHERE #{conditions.join(' AND ')} ORDER BY id").to_json
end
