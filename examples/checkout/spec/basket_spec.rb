# frozen_string_literal: true

require "basket"

# These specs run every line of lib/, yet leave gaps for Mutagen to find.
RSpec.describe Basket do
  it "adds up its lines" do
    expect(Basket.new.add(300, quantity: 2).add(150).subtotal).to eq 750
  end

  it "charges for shipping on a small order" do
    expect(Basket.new.add(1000).total).to eq 1495
  end

  it "ships a large order free" do
    expect(Basket.new.add(8000).total).to eq 8000
  end

  it "gives members a discount" do
    expect(Basket.new(member: true).add(8000).total).to eq 7200
  end

  it "awards loyalty points" do
    expect { Basket.new.add(8000).loyalty_points }.not_to raise_error
  end
end
