"""From scores to lists: filters, order, reasons and similar films."""
