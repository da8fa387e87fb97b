require 'json'
require 'sinatra/base'
require_relative 'lib/plant_store'

class Garden < Sinatra::Base
  set :store, PlantStore.new('garden.db')

  get '/plants' do
    content_type :json
    settings.store.taller_than(params['height'], bed: params['bed']).to_json
  end
end
