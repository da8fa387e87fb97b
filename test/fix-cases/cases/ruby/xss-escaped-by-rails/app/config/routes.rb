Rails.application.routes.draw do
  resource :document, only: :show
end
